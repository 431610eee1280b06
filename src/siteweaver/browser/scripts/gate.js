// The network guard sees no WebSocket traffic, so each connection and message asks it first.
// This runs before the scripts of every document, and is put in front of every worker's script.
(function gate() {
  const INSTALLED = Symbol.for("siteweaver.gate");
  if (self[INSTALLED] || !self.WebSocket) return;
  Object.defineProperty(self, INSTALLED, { value: true });
  const inWorker = !self.document;
  const replace = (owner, name, traps) => owner[name] && (owner[name] = new Proxy(owner[name], traps));

  // Pages fall back to WebSocket when these are missing.
  delete self.WebSocketStream;
  delete self.WebTransport;

  // A worker cannot reach the guard, so a document of its origin asks for it. With no answer, nothing is sent.
  let channel;
  const waiting = new Map();
  function openChannel() {
    channel ||= Object.assign(new BroadcastChannel("siteweaver.gate"), {
      async onmessage({ data: { id, question, answer } }) {
        if (!question) waiting.get(id)?.(answer);
        else if (!inWorker) channel.postMessage({ id, answer: await ask(...question) });
      },
    });
    return channel;
  }
  async function ask(...question) {
    if (!inWorker) return self.__siteweaverMaySend(...question);
    const id = Math.random();
    openChannel().postMessage({ id, question });
    return new Promise((done) => waiting.set(id, done)).finally(() => waiting.delete(id));
  }

  const outboxes = new WeakMap();
  const inTurn = (socket, work) => outboxes.set(socket, (outboxes.get(socket) || Promise.resolve()).then(work).catch(() => {}));
  replace(WebSocket.prototype, "send", {
    apply(send, socket, [data]) {
      if (socket.readyState !== WebSocket.OPEN) return send.call(socket, data);
      const binary = data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
      const message = binary ? new Blob([data]) : String(data); // A copy, since the caller may reuse its buffer.
      inTurn(socket, async () => {
        if (await ask(socket.url, binary ? await message.text() : message, socket.protocol)) send.call(socket, message);
        else socket.dispatchEvent(new Event("siteweaverheld"));
      });
    },
  });
  replace(WebSocket.prototype, "close", {
    apply: (close, socket, args) => void (outboxes.has(socket) ? inTurn(socket, () => close.apply(socket, args)) : close.apply(socket, args)),
  });

  // A constructor cannot wait for an answer. So a socket to another host is a stand-in, which connects once it may.
  function standIn(Native, url, protocols, prototype) {
    const outer = Object.setPrototypeOf(new EventTarget(), prototype);
    const before = { url, readyState: Native.CONNECTING, protocol: "", extensions: "", bufferedAmount: 0, binaryType: "blob" };
    let inner;
    const own = (name, description) => Object.defineProperty(outer, name, { configurable: true, ...description });
    const refuse = () => {
      if (before.readyState === Native.CLOSED) return;
      before.readyState = Native.CLOSED;
      for (const event of [new Event("error"), new CloseEvent("close", { code: 1006 })]) outer.dispatchEvent(event);
    };
    for (const name in before) own(name, { get: () => (inner || before)[name], set: (value) => ((inner || before)[name] = value) });
    own("send", { writable: true, value: (data) => inner?.send(data) });
    own("close", { writable: true, value: (...args) => (inner ? inner.close(...args) : queueMicrotask(refuse)) });
    const events = ["open", "message", "error", "close"];
    for (const type of events) {
      own("on" + type, { writable: true, value: null });
      outer.addEventListener(type, (event) => outer["on" + type]?.(event));
    }
    ask(url, null, "")
      .then((allowed) => {
        if (!allowed || before.readyState === Native.CLOSED) return refuse();
        inner = Object.assign(new Native(url, protocols), { binaryType: before.binaryType });
        for (const type of events) inner.addEventListener(type, (event) => outer.dispatchEvent(new event.constructor(type, event)));
      })
      .catch(refuse);
    return outer;
  }
  replace(self, "WebSocket", {
    construct(Native, args, subclass) {
      const url = URL.parse(args[0], self.document?.baseURI || location.href);
      if (!url || url.host === URL.parse(self.origin)?.host) return Reflect.construct(Native, args, subclass);
      return standIn(Native, url.href.replace(/^http/, "ws"), args[1], subclass.prototype);
    },
  });

  // The guard adds this script to workers that come over the network. Those made in the page get it here.
  const blobs = new Map();
  const gated = new Map();
  replace(URL, "createObjectURL", {
    apply(create, _, [blob]) {
      const url = create(blob);
      blobs.set(url, blob);
      return url;
    },
  });
  replace(URL, "revokeObjectURL", {
    apply(revoke, _, [url]) {
      if (gated.has(url)) URL.revokeObjectURL(gated.get(url));
      blobs.delete(url);
      gated.delete(url);
      revoke(url);
    },
  });
  function withGate(url, options) {
    if (!gated.has(url)) {
      const script = blobs.get(url) || `${options?.type === "module" ? "await import" : "importScripts"}(${JSON.stringify(url)})`;
      gated.set(url, URL.createObjectURL(new Blob([`(${gate})();\n`, script], { type: "text/javascript" })));
    }
    return gated.get(url);
  }
  for (const name of ["Worker", "SharedWorker"]) {
    replace(self, name, {
      construct(Native, [url, ...rest], subclass) {
        openChannel();
        const local = /^\s*(blob|data):/i.test(url);
        return Reflect.construct(Native, [local ? withGate(String(url), rest[0]) : url, ...rest], subclass);
      },
    });
  }

  // What a page sends as it is left is no action's result. A fragment tells the guard so, and is never sent.
  const LEAVING = ["beforeunload", "pagehide", "unload", "visibilitychange"];
  for (const name of ["fetch", "fetchLater"]) {
    replace(self, name, {
      apply(fetch, _, [address, ...rest]) {
        const leaving = (name === "fetchLater" || LEAVING.includes(self.event?.type)) && !(address instanceof Request);
        return fetch.call(self, leaving ? String(address).split("#")[0] + "#siteweaver-leaving" : address, ...rest);
      },
    });
  }

  // A service worker would answer requests before the guard sees them, and send its own after the page has gone.
  if (self.ServiceWorkerContainer) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});
})();
