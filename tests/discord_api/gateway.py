"""Discord's gateway: sessions by shard, resuming, and intents."""

import asyncio
import copy
import json
import secrets
from dataclasses import dataclass, field

import discord
from aiohttp import WSMsgType, web
from simcord import intents
from simcord.backend import serializers

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


@dataclass
class Session:
    shard: tuple[int, int]
    intents: discord.Intents
    id: str = field(default_factory=secrets.token_hex)
    frames: list[str] = field(default_factory=list)
    socket: web.WebSocketResponse | None = None
    outgoing: asyncio.Queue = field(default_factory=asyncio.Queue)

    def covers(self, guild_id):
        return (int(guild_id or 0) >> 22) % self.shard[1] == self.shard[0]

    def dispatch(self, event, payload):
        self.frames.append(json.dumps({"op": DISPATCH, "t": event, "s": len(self.frames) + 1, "d": payload}))
        self.outgoing.put_nowait(self.frames[-1])


class Gateway:
    def __init__(self, backend, token):
        self.backend, self.token, self.url = backend, token, None
        self.sessions = []
        self.identifies = self.resumes = 0
        self.content_intent = True
        # Servers in an outage, and those that have removed the bot.
        self.unavailable, self.left = set(), set()
        # While it is clear, new connections wait.
        self.up = asyncio.Event()
        self.up.set()
        backend.subscribers.append(self._route)

    @property
    def shards(self):
        """Those that are connected, each as often as it is."""
        return sorted(session.shard[0] for session in self.sessions if session.socket is not None)

    async def drop(self, *, resumable):
        """Cut every connection, and take no new one until `up` is set."""
        self.up.clear()
        sockets = [session.socket for session in self.sessions if session.socket is not None]
        for session in self.sessions:
            session.socket = None
        if not resumable:
            self.sessions.clear()
        for socket in sockets:
            await socket.close(code=4000)

    async def serve(self, request):
        await self.up.wait()
        socket, session, writer = web.WebSocketResponse(), None, None
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                sent = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
                if sent["op"] == HEARTBEAT:
                    await socket.send_json({"op": HEARTBEAT_ACK})
                elif sent["op"] in (IDENTIFY, RESUME):
                    session = await (self._identify if sent["op"] == IDENTIFY else self._resume)(
                        socket, sent["d"]
                    )
                    writer = session and asyncio.create_task(_write(socket, session.outgoing))
        finally:
            if writer:
                writer.cancel()
            if session and session.socket is socket:
                session.socket = None
        return socket

    async def _identify(self, socket, asked):
        wanted = discord.Intents._from_value(asked["intents"])
        privileged = (
            wanted.members or wanted.presences or (wanted.message_content and not self.content_intent)
        )
        if asked["token"] != self.token or privileged:
            await socket.close(code=4014 if privileged else 4004)
            return None
        self.identifies += 1
        session = Session(tuple(asked.get("shard", (0, 1))), wanted, socket=socket)
        self.sessions.append(session)
        guilds = [
            one for one in self.backend.guilds.values() if session.covers(one.id) and one.id not in self.left
        ]
        ready = {
            "user": serializers.user_payload(self.backend.bot_user),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": session.shard,
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            if guild.id not in self.unavailable:
                self._send(session, "GUILD_CREATE", serializers.guild_create_payload(self.backend, guild))
        return session

    async def _resume(self, socket, asked):
        session = next((one for one in self.sessions if one.id == asked["session_id"]), None)
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return None
        self.resumes += 1
        session.socket, session.outgoing = socket, asyncio.Queue()
        for frame in session.frames[asked["seq"] :]:
            session.outgoing.put_nowait(frame)
        session.dispatch("RESUMED", {})
        return session

    def _route(self, event, payload):
        guild_id = payload.get("guild_id") or (payload["id"] if event.startswith("GUILD_") else None)
        if int(guild_id or 0) not in self.left | self.unavailable:
            for session in self.sessions:
                if session.covers(guild_id):
                    self._send(session, event, payload)

    def _send(self, session, event, payload):
        bot_id, payload = self.backend.bot_user.id, copy.deepcopy(dict(payload))
        needed = intents.required_intent(event, payload)
        if needed and not getattr(session.intents, needed):
            return
        if event == "GUILD_CREATE":
            intents.prune_guild_create(payload, session.intents, bot_id)
        elif event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and not session.intents.message_content:
            intents.censor_message(payload, bot_id, backend=self.backend)
        session.dispatch(event, payload)


async def _write(socket, outgoing):
    while not socket.closed:
        frame = await outgoing.get()
        if not socket.closed:
            await socket.send_str(frame)
