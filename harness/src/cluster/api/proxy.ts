import { BlockList, isIP } from 'node:net';
import { getProxyForUrl } from 'proxy-from-env';

const loopback = ['127.0.0.0/8', '::1/128'];

/** The proxy that the environment names for a URL. As in kubectl, loopback has none, and NO_PROXY may hold ranges. */
export function proxyFor(url: string): string | undefined {
  const host = new URL(url).hostname.replaceAll(/[[\]]/g, '');
  const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const direct = new BlockList();
  for (const entry of [...loopback, ...(process.env.no_proxy || process.env.NO_PROXY || '').split(/[\s,]+/)]) {
    const [address = '', bits] = entry.split('/');
    if (bits && isIP(address)) direct.addSubnet(address, Number(bits), familyOf(address));
  }
  return host === 'localhost' || direct.check(host, familyOf(host)) ? undefined : getProxyForUrl(url) || undefined;
}
