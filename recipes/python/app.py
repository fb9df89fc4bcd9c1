"""A FastAPI service on uvicorn that shuts down without failing a request."""

import asyncio
import json
import time

import uvicorn
from fastapi import FastAPI, Response

stopping = asyncio.Event()
app = FastAPI()


@app.middleware("http")
async def close_when_stopping(request, call_next):
    response = await call_next(request)
    if stopping.is_set():
        response.headers["Connection"] = "close"
    return response


@app.get("/")
async def hello():
    return "hello"


@app.get("/health/live")
async def live():
    return Response()


@app.get("/health/ready")
async def ready():
    return Response(status_code=503 if stopping.is_set() else 200)


class Server(uvicorn.Server):
    async def shutdown(self, sockets=None):
        start = time.monotonic()
        stopping.set()
        print(json.dumps({"msg": "shutdown started"}), flush=True)
        # uvicorn drops idle connections at once. First give those in use a moment to be told to close.
        await asyncio.sleep(1)
        # Drains requests, and then ends the app's lifespan, which is where a database pool closes.
        await super().shutdown(sockets)
        print(json.dumps({"msg": "shutdown complete", "duration_s": time.monotonic() - start}), flush=True)


if __name__ == "__main__":
    config = uvicorn.Config(
        app,
        host="0.0.0.0",
        port=8080,
        access_log=False,
        timeout_graceful_shutdown=25,  # by default, a stuck request is waited for until SIGKILL
        timeout_keep_alive=75,  # above a balancer's usual 60 s, so that the balancer closes first
    )
    Server(config).run()
