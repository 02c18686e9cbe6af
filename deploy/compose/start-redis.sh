#!/bin/sh
# Makes a random password at the first start, in a volume that the services also mount.
set -eu
file=/run/redis/password
if [ ! -s "$file" ]; then
    od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"$file.new"
    chmod 644 "$file.new"
    mv "$file.new" "$file"
fi
exec docker-entrypoint.sh "$@" --requirepass "$(cat "$file")"
