import { expect, test } from 'vitest';
import { negativeCases } from '../../../core/features/api/contract/mutations.ts';

const optional = (...variants) => ({ anyOf: [...variants, { type: 'null' }] });

test('the rules inside `anyOf` are broken too, unless another variant allows that', () => {
  const properties = {
    kind: optional({ type: 'string', enum: ['green'] }),
    price: optional({ type: 'number', exclusiveMinimum: 0 }, { type: 'string' }),
    tin: optional({ type: 'object', required: ['size'], properties: { size: {} } }),
  };
  const operation = {
    parameters: [{ name: 'page', in: 'query', schema: optional({ type: 'integer', minimum: 1 }) }],
    body: { schema: { type: 'object', properties } },
  };
  const cases = negativeCases(operation, { params: {}, json: { tin: { size: 1 } } });
  expect(cases.map(({ title }) => title).toArray()).toEqual([
    'required: tin.size is missing',
    'type: page is no integer',
    'type: the body is no object',
    'type: kind is no string',
    'type: tin is no object',
    'enum: kind is not of its enum',
    'bounds: page is too small',
    'bounds: price is too small',
    'JSON syntax: the body is cut short',
  ]);
});
