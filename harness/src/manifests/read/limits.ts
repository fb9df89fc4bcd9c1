/** Past these, input is refused. The API server itself takes no object above 3 MB. */
export const limits = { fileMegabytes: 16, entries: 1_000_000, aliasMegabytes: 4, depth: 100, toolSeconds: 60 };

export const megabyte = 2 ** 20;
