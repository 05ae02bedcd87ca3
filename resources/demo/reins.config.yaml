# A sample project: five flows against the tea shop in shop/.
targets:
  shop:
    platform: web
    app:
      url: http://127.0.0.1:4310/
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
