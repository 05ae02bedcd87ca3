# A sample project: five flows against the tea shop in shop/.
targets:
  shop:
    platform: web
    app:
      url: http://127.0.0.1:4310/
    api:
      url: /api
      openapi: openapi.yaml
      asyncapi: asyncapi.yaml
      # With an MQTT broker, uncomment this, and give the server the same address as SHOP_BROKER.
      # broker: mqtt://127.0.0.1:1883
      source: [shop]
      # The demo's own keys. A real one belongs in `${secrets.*}`.
      headers: { x-api-key: harbour-key-5120 }
      actors:
        hillside: { x-api-key: hillside-key-7733 }
        stranger: { x-api-key: null }
      # These need a customer's cookie, so the flows test them.
      skip: [storefront]
    services:
      server:
        # Reins starts the shop before a run and stops it afterwards.
        cmd: node shop/server.js
        # Uncomment to give the shop a bug, and see how a failure looks.
        # Try also redesign, brittle or popup. shop/defects.js lists all.
        # env: { SHOP_DEFECTS: wrong-total }
    paths:
      scenarios: scenarios
    run:
      # Read from the environment or .env, and masked in everything that a run stores.
      secrets: [SHOP_PASSWORD]
    crawl:
      # What `reins crawl` types into these fields. It never makes up a password.
      values: { signin.password: "${secrets.SHOP_PASSWORD}" }
