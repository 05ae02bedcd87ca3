asyncapi: 3.0.0
info:
  title: The tea shop's events
  version: '1'
channels:
  reserved:
    address: crates/{id}/reserved
    parameters: { id: {} }
    messages:
      crate: { $ref: '#/components/messages/Crate' }
  shipped:
    address: crates/{id}/shipped
    parameters: { id: {} }
    messages:
      crate: { $ref: '#/components/messages/Crate' }
components:
  messages:
    Crate:
      payload:
        type: object
        required: [id, kilos]
        properties:
          id: { type: integer }
          kilos: { type: integer }
