// Usage: node servers.js NAME. Each answers /p/{}, /q?v={} and a POST to /f with the value, and serves ROOT at /s/.
const [port, host, root] = [Number(process.env.PORT), "127.0.0.1", process.env.ROOT];

const servers = {
  express() {
    const express = require("express");
    const app = express();
    app.get("/p/:v", (req, res) => res.type("text").send(req.params.v));
    app.get("/q", (req, res) => res.type("text").send(req.query.v));
    app.post("/f", express.urlencoded(), (req, res) => res.type("text").send(req.body.v));
    if (root) app.use("/s", express.static(root));
    app.listen(port, host);
  },
  koa() {
    const [Koa, { Router }, { bodyParser }] = [require("koa"), require("@koa/router"), require("@koa/bodyparser")];
    const router = new Router()
      .get("/p/:v", (ctx) => (ctx.body = ctx.params.v))
      .get("/q", (ctx) => (ctx.body = ctx.query.v))
      .post("/f", bodyParser(), (ctx) => (ctx.body = ctx.request.body.v))
      .get("/s/:v", (ctx) => require("@koa/send").send(ctx, ctx.path.slice(2), { root }));
    new Koa().use(router.routes()).listen(port, host);
  },
  hono() {
    const { serveStatic } = require("@hono/node-server/serve-static");
    const app = new (require("hono").Hono)();
    app.get("/p/:v", (c) => c.text(c.req.param("v")));
    app.get("/q", (c) => c.text(c.req.query("v")));
    app.post("/f", async (c) => c.text((await c.req.parseBody()).v));
    if (root) app.use("/s/*", serveStatic({ root, rewriteRequestPath: (path) => path.slice(2) }));
    require("@hono/node-server").serve({ fetch: app.fetch, port, hostname: host });
  },
  fastify() {
    const app = require("fastify")();
    app.register(require("@fastify/formbody"));
    app.get("/p/:v", async (req) => req.params.v);
    app.get("/q", async (req) => req.query.v);
    app.post("/f", async (req) => req.body.v);
    if (root) app.register(require("@fastify/static"), { root, prefix: "/s/" });
    app.listen({ port, host });
  },
};

servers[process.argv[2]]();
