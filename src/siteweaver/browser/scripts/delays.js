// Enters in the ledger each way that a script has of doing something later.

const LONGEST_TIMER = 2000; // Longer ones hide toasts and expire sessions, unless the page says that it is busy.
const LONGEST_UNASKED_TIMER = 1900; // Two seconds after loading is when pages do their housekeeping.
const SLACK = { timer: 3000, frame: 500, refresh: 500 }; // A busy machine runs timers late. A hidden frame is never drawn.
const CHANNEL = /poll|comet|stream|subscri|listen|heartbeat|socket\.io|sockjs|signalr|message-bus|\b(events|updates|watch|wait|live)\b/i;

// One inline script is on many pages, and at another line of each.
const INLINE_PLACE = /:\d+:\d+/;
function callSite() {
  const page = location.href.split("#")[0];
  const lines = String(new Error().stack).split("\n");
  return lines.map((line) => (line.includes(page + ":") ? line.replace(page, "").replace(INLINE_PLACE, "") : line)).join();
}

function oweCallback(kind, callback, delay, parent = currentCause()) {
  const again = parent?.callback === callback;
  if (again) parent.rearmed = true;
  if (isAmbient(parent) || delay > (parent?.asked ? PATIENCE.asked : LONGEST_UNASKED_TIMER)) return { ambient: true };
  const code = again ? parent.code : kind + delay + sourceOf(callback).slice(0, 300) + callSite();
  const work = owe(kind, code, { delay, patience: SLACK[kind], parent });
  if (delay > LONGEST_TIMER) work.until = now();
  return Object.assign(work, { callback });
}

function trackCallbacks(kind, setter, clearers, pending, { repeating = false, timed = false, idle = false } = {}) {
  wrap(window, setter, (set, self, [callback, ...rest]) => {
    if (typeof callback !== "function") return set.call(window, callback, ...rest);
    const delay = (timed && +rest[0]) || 0;
    const id = set.call(window, (...args) => {
      const work = pending.get(id) || { ambient: true };
      pending.delete(id);
      finish(work);
      if (repeating) pending.set(id, oweCallback(kind, callback, delay, work));
      return Reflect.apply(callback, window, args);
    }, ...rest);
    pending.set(id, Object.assign(oweCallback(kind, callback, delay), { idle }));
    return id;
  });
  for (const clearer of clearers) {
    wrap(window, clearer, (clear, self, args) => {
      owed.delete(pending.get(args[0]));
      pending.delete(args[0]);
      return Reflect.apply(clear, window, args);
    });
  }
}
const timers = new Map(); // Timeouts and intervals share their ids, and either function clears both.
trackCallbacks("timer", "setTimeout", ["clearTimeout"], timers, { timed: true });
trackCallbacks("timer", "setInterval", ["clearInterval"], timers, { timed: true, repeating: true });
trackCallbacks("frame", "requestAnimationFrame", ["cancelAnimationFrame"], new Map());
trackCallbacks("timer", "requestIdleCallback", ["cancelIdleCallback"], new Map(), { idle: true });

wrap(MessagePort.prototype, "postMessage", (post, port, args) => {
  const sender = currentCause();
  handedOver = isAmbient(sender) ? null : sender;
  return Reflect.apply(post, port, args);
});

const requested = new Set();
function oweRequest(target, body) {
  const address = (String(target) + (typeof body === "string" ? body.slice(0, 500) : "")).replace(/\d{6,}|0\.\d+/g, "");
  const shape = hash(address.replace(/\d+/g, ""));
  // A loop that runs all the time may be what carries out an action, and then it asks for something new.
  const parent = isAmbient(currentCause()) && !requested.has(shape) ? null : currentCause();
  requested.add(shape);
  const channel = !parent?.asked && CHANNEL.test(String(target));
  const work = owe("request", address, { parent, patience: channel ? PATIENCE.channel : undefined });
  return Object.assign(work, { address, channel });
}

function paying(work, promise) {
  const paid = (value) => (finish(work), value);
  return whenDone(promise, paid, (error) => { throw paid(error); });
}

const responses = new WeakMap();
wrap(window, "fetch", (fetch, self, args) => {
  const work = oweRequest(args[0]?.url ?? args[0], args[1]?.body);
  return whenDone(paying(work, Reflect.apply(fetch, window, args)), (response) => (responses.set(response, work), response));
});
for (const name of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
  wrap(Response.prototype, name, (read, response, args) => {
    const parent = responses.get(response);
    const reading = Reflect.apply(read, response, args);
    return parent ? paying(owe("request", "body" + parent.address, { parent }), reading) : reading;
  });
}

function oweChunk(parent = currentCause(), address = parent?.address) {
  const work = owe("chunk", "chunk" + address, { parent, patience: parent?.asked ? PATIENCE.loading : PATIENCE.unasked });
  return Object.assign(work, { address });
}
const streamIterator = Object.getPrototypeOf(new ReadableStream().values());
for (const [owner, name] of [[ReadableStreamDefaultReader.prototype, "read"], [streamIterator, "next"], [ReadableStream.prototype, "pipeTo"]]) {
  wrap(owner, name, (read, self, args) => paying(oweChunk(), Reflect.apply(read, self, args)));
}

const requestAddresses = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (open, request, args) => {
  requestAddresses.set(request, args[1]);
  return Reflect.apply(open, request, args);
});
wrap(XMLHttpRequest.prototype, "send", (send, request, args) => {
  const work = oweRequest(requestAddresses.get(request), args[0]);
  answering.set(request, work);
  listen(request, "loadend", () => finish(work), { once: true });
  return Reflect.apply(send, request, args);
});

// A router may swap in a page's inline scripts one by one, each under such an address. No request tells of those.
function oweScript(node) {
  if (typeOf(node) !== Node.ELEMENT_NODE || tagOf(node) !== "script" || answering.has(node)) return;
  if (!/^(blob|data):/.test(attributeOf(node, "src"))) return;
  // Consent tools and lazy loaders park a script under another type, and it never loads.
  if (attributeOf(node, "nomodule") !== null || !/^(module|(text|application)\/(java|ecma)script)?$/i.test(attributeOf(node, "type") ?? "")) return;
  const work = owe("request", "script");
  answering.set(node, work);
  for (const end of ["load", "error"]) listen(node, end, () => finish(work));
}

window.EventSource = new Proxy(EventSource, {
  construct(type, args, subclass) {
    const source = Reflect.construct(type, args, subclass);
    let work = oweChunk(currentCause(), source.url);
    listen(source, "message", () => {
      finish(work);
      answering.set(source, work);
      const next = (work = oweChunk(work));
      nativeTimeout(() => source.readyState === type.CLOSED && owed.delete(next));
    });
    listen(source, "error", () => owed.delete(work));
    return source;
  },
});

wrap(Worker.prototype, "postMessage", (post, worker, args) => {
  const work = owe("request", "worker" + callSite(), { patience: PATIENCE.unasked });
  answering.set(worker, work);
  listen(worker, "message", () => finish(work), { once: true });
  return Reflect.apply(post, worker, args);
});

listen(window, "load", () => {
  const refresh = findAll("meta[http-equiv=refresh i][content*=url i]")[0];
  const delay = refresh && 1000 * parseFloat(attributeOf(refresh, "content"));
  if (refresh && delay <= LONGEST_TIMER) owe("timer", "refresh", { delay, patience: SLACK.refresh, parent: { asked: true, epoch, depth: 0 } });
});
