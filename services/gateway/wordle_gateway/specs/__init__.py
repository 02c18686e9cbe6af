"""The API's description, made from the types and routes that the server runs on."""
