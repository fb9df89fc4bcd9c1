/** A project's settings, in the working directory. The name has a file to itself so that `lint` can look for it with no schema loaded. */
export const settingsFile = 'no502.yaml';
