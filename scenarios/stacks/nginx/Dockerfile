FROM nginx:1.28-alpine
COPY nginx.conf /etc/nginx/nginx.conf
USER 1000:1000
EXPOSE 8080
STOPSIGNAL SIGQUIT
ENTRYPOINT ["nginx", "-e", "stderr"]
