openapi: 3.0.3
info:
  title: The tea shop
  version: '1'
servers:
  - url: /api
paths:
  /teas:
    get:
      operationId: listTeas
      tags: [catalogue]
      responses:
        '200': { $ref: '#/components/responses/Teas' }
  /synonyms:
    get:
      operationId: listSynonyms
      tags: [catalogue]
      responses:
        '200': { $ref: '#/components/responses/Empty' }
  /session:
    get:
      operationId: getSession
      tags: [storefront]
      responses:
        '200': { $ref: '#/components/responses/Session' }
    post:
      operationId: signIn
      tags: [storefront]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, password]
              properties:
                email: { type: string, format: email }
                password: { type: string, minLength: 8 }
                remember: { type: boolean }
      responses:
        '200': { $ref: '#/components/responses/Empty' }
        '400': { $ref: '#/components/responses/Refusal' }
    delete:
      operationId: signOut
      tags: [storefront]
      responses:
        '200': { $ref: '#/components/responses/Empty' }
  /cart:
    patch:
      operationId: wrapCart
      tags: [storefront]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                gift: { type: boolean }
      responses:
        '200': { $ref: '#/components/responses/Cart' }
        '401': { $ref: '#/components/responses/Refusal' }
  /cart/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    post:
      operationId: addToCart
      tags: [storefront]
      responses:
        '200': { $ref: '#/components/responses/Cart' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
    delete:
      operationId: removeFromCart
      tags: [storefront]
      responses:
        '200': { $ref: '#/components/responses/Cart' }
        '401': { $ref: '#/components/responses/Refusal' }
  /orders:
    post:
      operationId: placeOrder
      tags: [storefront]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [address]
              properties:
                address: { type: string, minLength: 1 }
      responses:
        '200': { $ref: '#/components/responses/Order' }
        '400': { $ref: '#/components/responses/Refusal' }
        '401': { $ref: '#/components/responses/Refusal' }
        '409': { $ref: '#/components/responses/Refusal' }
  /orders/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      operationId: getOrder
      tags: [storefront]
      responses:
        '200': { $ref: '#/components/responses/Order' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
  /crates:
    get:
      operationId: listCrates
      tags: [wholesale]
      security: [{ key: [] }]
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100 } }
      responses:
        '200': { $ref: '#/components/responses/Crates' }
        '400': { $ref: '#/components/responses/Refusal' }
        '401': { $ref: '#/components/responses/Refusal' }
    post:
      operationId: reserveCrate
      tags: [wholesale]
      security: [{ key: [] }]
      x-emits: crates/{id}/reserved
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [teaSlug, kilos]
              properties:
                teaSlug: { type: string, example: sencha }
                kilos: { $ref: '#/components/schemas/Kilos' }
                packing: { type: string, enum: [tins, sacks] }
                deliverOn: { type: string, format: date }
      responses:
        '201': { $ref: '#/components/responses/Crate' }
        '400': { $ref: '#/components/responses/Refusal' }
        '401': { $ref: '#/components/responses/Refusal' }
        '422': { $ref: '#/components/responses/Refusal' }
  /crates/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      operationId: getCrate
      tags: [wholesale]
      security: [{ key: [] }]
      responses:
        '200': { $ref: '#/components/responses/Crate' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
    patch:
      operationId: changeCrate
      tags: [wholesale]
      security: [{ key: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [kilos]
              properties:
                kilos: { $ref: '#/components/schemas/Kilos' }
      responses:
        '200': { $ref: '#/components/responses/Crate' }
        '400': { $ref: '#/components/responses/Refusal' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
        '422': { $ref: '#/components/responses/Refusal' }
    delete:
      operationId: releaseCrate
      tags: [wholesale]
      security: [{ key: [] }]
      responses:
        '204': { description: It is gone }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
  /crates/{id}/ship:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    post:
      operationId: shipCrate
      tags: [wholesale]
      security: [{ key: [] }]
      x-emits: crates/{id}/shipped
      responses:
        '200': { $ref: '#/components/responses/Crate' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: x-api-key }
  responses:
    Empty:
      description: Done
      content:
        application/json:
          schema: { type: object }
    Refusal:
      description: Turned down
      content:
        application/json:
          schema: { type: object, required: [error], properties: { error: { type: string } } }
    Teas:
      description: All teas
      content:
        application/json:
          schema: { type: array, items: { $ref: '#/components/schemas/Tea' } }
    Crates:
      description: The café's crates
      content:
        application/json:
          schema: { type: array, items: { $ref: '#/components/schemas/Crate' } }
    Session:
      description: The customer, or null
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Session' }
    Cart:
      description: The cart
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Cart' }
    Order:
      description: The order
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Order' }
    Crate:
      description: The crate
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Crate' }
  schemas:
    Tea:
      type: object
      required: [slug, name, kind, cents]
      properties:
        slug: { type: string }
        name: { type: string }
        kind: { type: string }
        notes: { type: string }
        cents: { type: integer }
        vessel: { type: string, enum: [cup, pot, tin, bowl] }
        colour: { type: string }
    Session:
      type: object
      nullable: true
      required: [email, cart]
      properties:
        email: { type: string }
        cart: { $ref: '#/components/schemas/Cart' }
    Cart:
      type: object
      required: [lines, gift, cents]
      properties:
        lines:
          type: array
          items:
            type: object
            required: [tea, quantity]
            properties:
              tea: { $ref: '#/components/schemas/Tea' }
              quantity: { type: integer, minimum: 1 }
        gift: { type: boolean }
        cents: { type: integer }
    Order:
      allOf:
        - $ref: '#/components/schemas/Cart'
        - type: object
          required: [id, address]
          properties:
            id: { type: string }
            address: { type: string }
    Kilos: { type: integer, minimum: 1, maximum: 50, example: 12 }
    Crate:
      type: object
      required: [id, cafe, teaSlug, kilos, packing, state]
      properties:
        id: { type: integer }
        cafe: { type: string }
        teaSlug: { type: string }
        kilos: { $ref: '#/components/schemas/Kilos' }
        packing: { type: string, enum: [tins, sacks] }
        deliverOn: { type: string, format: date }
        state: { type: string, enum: [reserved, shipped] }
