FROM python:3.13-slim AS build
COPY requirements.txt .
RUN pip install --no-cache-dir --target /out -r requirements.txt

FROM python:3.13-slim
COPY --from=build /out /app
COPY app.py /app/
WORKDIR /app
USER 1000:1000
EXPOSE 8080
CMD ["python3", "-m", "uvicorn", "app:app", "--host", "0.0.0.0", "--port", "8080"]
