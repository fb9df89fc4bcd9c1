FROM python:3.13-slim AS build
COPY requirements.txt .
RUN pip install --no-cache-dir --target /out -r requirements.txt

FROM python:3.13-slim
COPY --from=build /out /app
COPY app.py /app/
USER 1000:1000
EXPOSE 8080
# The exec form makes Python PID 1. A shell in front of it may not pass SIGTERM on.
CMD ["python3", "/app/app.py"]
