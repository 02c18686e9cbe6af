"""The public API as types: commands, frames, HTTP resources and refusals."""
