// The network guard cannot see WebSocket messages, so each one asks it before it is sent.

const outboxes = new WeakMap();
const awaitReply = (socket, events) => {
  const work = oweRequest(socket.url + events[0]);
  for (const event of events) socket.addEventListener(event, () => finish(work), { once: true });
  return work;
};

wrap(WebSocket.prototype, "send", (send, socket, [data]) => {
  if (socket.readyState !== WebSocket.OPEN) return send.call(socket, data);
  const work = awaitReply(socket, ["message", "close"]);
  work.until = Math.min(work.until, now() + PATIENCE.unasked);
  const message = new Blob([data]); // A copy, since the caller may reuse its buffer.
  const previous = outboxes.get(socket) || Promise.resolve();
  const sent = previous.then(async () => {
    const text = typeof data === "string" ? data : await message.text();
    if (await window.__siteweaverMaySend(socket.url, text)) send.call(socket, typeof data === "string" ? data : message);
    else owed.delete(work);
  });
  outboxes.set(socket, sent.catch(() => {}));
});

window.WebSocket = new Proxy(WebSocket, {
  construct(type, args, subclass) {
    const socket = Reflect.construct(type, args, subclass);
    awaitReply(socket, ["open", "close"]);
    return socket;
  },
});
