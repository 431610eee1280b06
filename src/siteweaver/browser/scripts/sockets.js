// A page waits for its sockets to open and to answer. What they may send is decided in gate.js.

const awaitReply = (socket, events) => {
  const work = oweRequest(socket.url + events[0]);
  for (const event of events) socket.addEventListener(event, () => finish(work), { once: true });
  return work;
};

wrap(WebSocket.prototype, "send", (send, socket, [data]) => {
  if (socket.readyState !== WebSocket.OPEN) return send.call(socket, data);
  const work = awaitReply(socket, ["message", "close", "siteweaverheld"]);
  work.until = Math.min(work.until, now() + PATIENCE.unasked);
  return send.call(socket, data);
});

window.WebSocket = new Proxy(WebSocket, {
  construct(type, args, subclass) {
    const socket = Reflect.construct(type, args, subclass);
    awaitReply(socket, ["open", "close"]);
    return socket;
  },
});
