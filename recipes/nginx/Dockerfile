FROM nginx:1.28-alpine
COPY nginx.conf /etc/nginx/nginx.conf
USER 1000:1000
EXPOSE 8080
# nginx drains on SIGQUIT, and cuts requests on SIGTERM. The official image sets this too; others may not.
STOPSIGNAL SIGQUIT
ENTRYPOINT ["nginx", "-e", "stderr"]
