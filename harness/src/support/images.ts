/** Every stock image that no502 uses. `NO502_IMAGE_<KEY>` overrides one, for a mirror or the lab. */
export const stockImages = {
  kind: 'kindest/node:v1.34.0',
  node: 'node:24-slim',
  nginx: 'nginx:1.28-alpine',
  postgres: 'postgres:17',
  kafka: 'apache/kafka:4.1.0',
};

export type StockImage = keyof typeof stockImages;

const stockImageKeys = Object.keys(stockImages) as StockImage[];

export const stockImage = (key: StockImage): string =>
  process.env[`NO502_IMAGE_${key.toUpperCase()}`] || stockImages[key];

/** From each overridden stock image to the one that stands in for it. */
export const stockImageSwaps = (): Record<string, string> =>
  Object.fromEntries(stockImageKeys.map((key) => [stockImages[key], stockImage(key)]));

const withoutRegistry = (image: string): string => image.slice(image.lastIndexOf('/') + 1);

/** An admission webhook may point an image at a mirror. */
export const isSameImage = (one: string, other: string): boolean => withoutRegistry(one) === withoutRegistry(other);

export const repositoryOf = (image: string): string => image.replace(/(:[^/:@]+)?(@.*)?$/, '');
