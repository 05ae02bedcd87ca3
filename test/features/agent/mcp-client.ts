import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';

/** The official client on a server of Node's, with a count of the bytes that a model would read and write. */
export async function connect(args, cwd) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: process.env }),
  );
  onTestFinished(() => client.close());
  const size = (value) => Buffer.byteLength(JSON.stringify(value));
  const { tools } = await client.listTools();
  const meter = { tools: size(tools), calls: 0 };
  const call = async (name, given = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: given });
    meter.calls += size([name, given]) + size(content);
    if (isError) throw new Error(content[0].text);
    return content[0].text ?? content[0];
  };
  return { client, tools, meter, call };
}
