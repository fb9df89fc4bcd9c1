import os
import signal
from contextlib import asynccontextmanager

from fastapi import FastAPI


@asynccontextmanager
async def lifespan(_app):
    # By now uvicorn has set its own handler, so this one replaces it.
    if os.environ.get("ON_STOP") == "exit":
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    yield


app = FastAPI(lifespan=lifespan)


@app.get("/")
@app.post("/")
@app.get("/ready")
async def hello():
    return "hello"
