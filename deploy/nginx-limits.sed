# sed -i -f deploy/nginx-limits.sed /etc/nginx/nginx.conf
# A websocket takes two of nginx's connections, so Debian's 768 hold only 382. These cannot be set from conf.d.
/^worker_rlimit_nofile /d
s/^events /worker_rlimit_nofile 20000;\n&/
s/worker_connections [0-9]*;/worker_connections 16384;/
