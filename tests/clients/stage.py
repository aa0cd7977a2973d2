"""Runs one client against a scripted model, inside a network namespace with nothing but loopback.

    unshare --net python stage.py SCENE.json

The scene gives the `command`, its `env` and `folder`, and the model's `steps`: each is
{"text": …} or {"tool": …, "input": …}. With `asides`, a request that offers no tools, as for a
title, takes no step. What the client printed and sent goes to stdout as JSON.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8642


def anthropic(step, uid):
    message = {"id": f"msg_{uid}", "type": "message", "role": "assistant", "model": "mock"}
    usage = {"input_tokens": 100, "output_tokens": 20}
    if "tool" in step:
        block = {"type": "tool_use", "id": f"toolu_{uid}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}
    ending = {"stop_reason": "tool_use" if "tool" in step else "end_turn"}
    return named_events(
        message_start={"message": message | {"content": [], "usage": usage}},
        content_block_start={"index": 0, "content_block": block},
        content_block_delta={"index": 0, "delta": delta},
        content_block_stop={"index": 0},
        message_delta={"delta": ending, "usage": usage},
        message_stop={},
    )


def responses(step, uid):
    if "tool" in step:
        item = {"type": "function_call", "id": f"fc_{uid}", "call_id": f"call_{uid}"}
        item |= {"name": step["tool"], "arguments": json.dumps(step["input"])}
    else:
        item = {"type": "message", "id": f"msg_{uid}", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": step["text"]}]
    tokens = step.get("tokens", 100)
    usage = {"input_tokens": tokens, "output_tokens": 20, "total_tokens": tokens + 20}
    events = {
        "response.created": {"response": {"id": f"resp_{uid}"}},
        "response.output_item.done": {"output_index": 0, "item": item},
        "response.completed": {"response": {"id": f"resp_{uid}", "usage": usage}},
    }
    return named_events(**events)


def chat(step, uid):
    message = {"role": "assistant", "content": step.get("text")}
    if "tool" in step:
        function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
        call = {"index": 0, "id": f"call_{uid}", "type": "function", "function": function}
        message["tool_calls"] = [call]
    head = {"id": f"chatcmpl-{uid}", "object": "chat.completion.chunk", "model": "mock"}
    if tokens := step.get("fills"):
        head["usage"] = {"prompt_tokens": tokens, "completion_tokens": 0, "total_tokens": tokens}
    ending = "tool_calls" if "tool" in step else "stop"
    chunks = [
        json.dumps(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})
        for delta, reason in ((message, None), ({}, ending))
    ]
    return "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])


def generate_content(step, uid):
    call = {"name": step.get("tool"), "args": step.get("input")}
    part = {"functionCall": call} if "tool" in step else {"text": step["text"]}
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120}
    return f"data: {json.dumps({'candidates': [candidate], 'usageMetadata': usage})}\n\n"


def named_events(**events):
    return "".join(
        f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"
        for name, data in events.items()
    )


WIRES = {"/v1/messages": anthropic, "/v1/responses": responses, "/v1/chat/completions": chat}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        wire = WIRES.get(path) if request.get("stream") else None
        if path.endswith(":streamGenerateContent"):
            wire = generate_content
        if not wire:
            self.send_error(404)
            return
        step = {"text": "ok"}
        if wire is not chat or request.get("tools") or not self.server.asides:
            self.server.requests.append(json.dumps(request, ensure_ascii=False))
            step = self.server.steps.pop(0) if self.server.steps else step
        body = wire(step, uuid.uuid4().hex[:24]).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def bring_up_loopback():
    if [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))]:
        raise SystemExit("Refusing to run a client where it could reach a network.")
    set_flags, up_and_running = 0x8914, 0x41
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up_and_running))


if __name__ == "__main__":
    scene = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    bring_up_loopback()
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    server.steps, server.requests = scene["steps"], []
    server.asides = scene["asides"]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    done = subprocess.run(
        scene["command"],
        env=scene["env"],
        cwd=scene["folder"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    printed = done.stdout + done.stderr
    json.dump(
        {"code": done.returncode, "printed": printed, "requests": server.requests}, sys.stdout
    )
