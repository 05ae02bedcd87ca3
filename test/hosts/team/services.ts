// Real PostgreSQL and SeaweedFS on loopback.
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import pg from 'pg';
import { afterAll, beforeAll, vi } from 'vitest';
import { freePorts } from '../../../core/base/free-ports.ts';
import { GuardedProcess } from '../../../core/base/guarded-process.ts';
import { startPostgres } from '../../../core/hosts/team/trial.ts';

export const NO_TEAM = Boolean(process.env.REINS_TEST_NO_TEAM);

function openFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'reins-team-'));
  chmodSync(folder, 0o755);
  return folder;
}

/** One cluster for the file. `create` gives the address of an empty database. */
export function usePostgres() {
  const cluster = {
    async create() {
      const [client, name] = [new pg.Client(cluster.server.url), `t${randomUUID().slice(0, 8)}`];
      await client.connect();
      await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
      return cluster.server.url.replace(/postgres$/, name);
    },
  };
  if (NO_TEAM) return cluster;
  beforeAll(async () => {
    cluster.folder = openFolder();
    cluster.server = await startPostgres(cluster.folder, console.error);
  });
  afterAll(async () => {
    await cluster.server?.stop();
    rmSync(cluster.folder, { recursive: true, force: true });
  });
  return cluster;
}

/** It has the buckets `main` and `copies`, and refuses what is not signed. Gives the variables that lead to it. */
export function useSeaweed() {
  const env = {
    AWS_ACCESS_KEY_ID: 'reins',
    AWS_SECRET_ACCESS_KEY: randomUUID(),
    AWS_REGION: 'us-east-1',
  };
  let [folder, weed] = [];
  if (NO_TEAM) return env;
  beforeAll(async () => {
    folder = openFolder();
    const credentials = {
      accessKeyId: env.AWS_ACCESS_KEY_ID,
      secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
    };
    const identity = {
      name: 'reins',
      credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
      actions: ['Admin', 'Read', 'Write', 'List'],
    };
    writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
    const names = ['s3', 'master', 'volume', 'filer'].flatMap((name) => [
      `${name}.port`,
      `${name}.port.grpc`,
    ]);
    const ports = await freePorts(names.length);
    const args = [
      'server',
      '-s3',
      '-ip=127.0.0.1',
      '-ip.bind=127.0.0.1',
      '-master.telemetry=false',
      '-master.raftHashicorp',
      '-master.electionTimeout=1s',
      '-s3.port.iceberg=0',
      '-volume.max=100',
      '-master.volumeSizeLimitMB=64',
      '-dir=.',
      '-s3.config=s3.json',
    ];
    weed = new GuardedProcess({
      command: process.env.REINS_TEST_WEED ?? 'weed',
      args: [...args, ...names.map((name, at) => `-${name}=${ports[at]}`)],
      cwd: folder,
      stopSignal: 'SIGKILL',
    });
    env.AWS_ENDPOINT_URL = `http://127.0.0.1:${ports[0]}`;
    const client = new S3Client({
      endpoint: env.AWS_ENDPOINT_URL,
      region: env.AWS_REGION,
      forcePathStyle: true,
      credentials,
    });
    const ready = (command) =>
      vi.waitFor(() => client.send(command), { timeout: 90_000, interval: 200 });
    for (const Bucket of ['main', 'copies']) await ready(new CreateBucketCommand({ Bucket }));
    await ready(new PutObjectCommand({ Bucket: 'main', Key: 'ready', Body: 'yes' }));
  }, 120_000);
  afterAll(async () => {
    await weed?.stop();
    rmSync(folder, { recursive: true, force: true });
  });
  return env;
}
