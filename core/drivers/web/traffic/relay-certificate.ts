// The certificate that the socket relay shows to the browser. Node can read one, but not make one.
import { createHash, generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

export interface RelayCertificate {
  key: string;
  cert: string;
  /** Of its public key, by which the browser is told to trust it. */
  digest: string;
}

const [SEQUENCE, BIT_STRING] = [0x30, 0x03];
const hex = (digits: string): Buffer => Buffer.from(digits, 'hex');
const VERSION_3_AND_SERIAL = hex('a003020102020101');
const ECDSA_WITH_SHA256 = hex('300a06082a8648ce3d040302');
/** CN=Reins */
const NAME = hex('3010310e300c06035504030c055265696e73');

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size =
    length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

let made: RelayCertificate | undefined;

/** One for each process. Its key is never written anywhere. */
export function relayCertificate(): RelayCertificate {
  if (made) return made;
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const spki = publicKey.export({ type: 'spki', format: 'der' });
  const times = ['200101000000Z', '491231000000Z'].map((time) => der(0x17, Buffer.from(time)));
  const validity = der(SEQUENCE, ...times);
  const signed = der(SEQUENCE, VERSION_3_AND_SERIAL, ECDSA_WITH_SHA256, NAME, validity, NAME, spki);
  const signature = der(BIT_STRING, hex('00'), sign('sha256', signed, privateKey));
  return (made = {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: new X509Certificate(der(SEQUENCE, signed, ECDSA_WITH_SHA256, signature)).toString(),
    digest: createHash('sha256').update(spki).digest('base64'),
  });
}
