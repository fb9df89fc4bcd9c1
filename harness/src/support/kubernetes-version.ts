/** Whether a version such as `v1.31.4-eks-2d5f260` is 1.`minor` or later. */
export const isKubernetesAtLeast = (version: string, minor: number): boolean =>
  Number(/^v?1\.(\d+)/.exec(version)?.[1] ?? Infinity) >= minor;
