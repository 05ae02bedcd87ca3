import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import {
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadBucketCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { messageOf, UserError } from '../../base/errors.ts';
import { LINK_SECONDS, type Storage } from './storage.ts';

/** Its credentials, region and endpoint come from the `AWS_*` variables. */
export class S3Storage implements Storage {
  readonly #address: string;
  readonly #bucket: string;
  readonly #prefix: string;
  readonly #client: S3Client;

  constructor(address: string) {
    const [, bucket, prefix = ''] = /^s3:\/\/([^/]+)\/?(.*?)\/*$/.exec(address) ?? [];
    if (!bucket)
      throw new UserError(
        `${address} is no address of a bucket.`,
        'one such as s3://evidence/reins',
      );
    const { AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3, AWS_REGION } = process.env;
    const isElsewhere = Boolean(AWS_ENDPOINT_URL_S3 ?? AWS_ENDPOINT_URL);
    [this.#address, this.#bucket, this.#prefix] = [address, bucket, prefix && `${prefix}/`];
    this.#client = new S3Client({
      region: AWS_REGION ?? (isElsewhere ? 'us-east-1' : undefined),
      forcePathStyle: isElsewhere,
      // Otherwise a link is signed with the checksum of an empty body.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
    });
  }

  async check(): Promise<void> {
    await this.#client
      .send(new HeadBucketCommand({ Bucket: this.#bucket }))
      .catch((error: unknown) => {
        const status = (error as { $metadata?: { httpStatusCode?: number } }).$metadata
          ?.httpStatusCode;
        throw new UserError(
          `${this.#address} cannot be used: ${status ? `it answers ${status}` : messageOf(error)}.`,
          'create the bucket, and check the AWS_* variables',
        );
      });
  }

  async put(key: string, content: Uint8Array | string): Promise<void> {
    const body =
      typeof content === 'string'
        ? { ContentLength: (await stat(content)).size, Body: createReadStream(content) }
        : { Body: content };
    await this.#client.send(new PutObjectCommand({ ...this.#at(key), ...body }));
  }

  async get(key: string): Promise<Readable> {
    return (await this.#client.send(new GetObjectCommand(this.#at(key)))).Body as Readable;
  }

  async remove(prefix: string): Promise<void> {
    const { Bucket, Key: Prefix } = this.#at(prefix);
    // A page has up to 1,000 keys, which is also the most that one deletion takes.
    for await (const { Contents = [] } of paginateListObjectsV2(
      { client: this.#client },
      { Bucket, Prefix },
    )) {
      if (Contents.length === 0) continue;
      const { Errors: [fault] = [] } = await this.#client.send(
        new DeleteObjectsCommand({
          Bucket,
          Delete: { Objects: Contents.map(({ Key }) => ({ Key })) },
        }),
      );
      if (fault) throw new Error(`${fault.Key} was not deleted: ${fault.Message}`);
    }
  }

  link(key: string, access: 'read' | 'write'): Promise<string> {
    const command =
      access === 'read' ? new GetObjectCommand(this.#at(key)) : new PutObjectCommand(this.#at(key));
    return getSignedUrl(this.#client, command, { expiresIn: LINK_SECONDS[access] });
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + key };
  }
}
