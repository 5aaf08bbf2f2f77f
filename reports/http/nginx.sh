#!/bin/sh
# Usage: nginx.sh LOCATION. Runs nginx in the foreground at PORT, with that one location block.
set -eu
folder=$PWD/node_modules/.cache/nginx-$PORT
mkdir -p "$folder"
cat >"$folder/nginx.conf" <<CONF
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:$PORT; $1 }
}
CONF
exec nginx -p "$folder" -c nginx.conf -e stderr
