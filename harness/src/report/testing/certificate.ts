export const statuses = ['passed', 'failed', 'waived', 'not observable'];

/** One that was refused, with a rule of each status. */
export const certificate = {
  verdict: 'fail',
  reasons: ['R-1 failed.'],
  workloads: ['web'],
  issuedAt: '2027-01-01T00:00:00Z',
  manifestsHash: 'sha256:abc',
  images: [{ name: 'web:1', digest: 'sha256:def' }],
  rolledFrom: null,
  versions: { no502: '0.1.0', node: '24', kubernetes: ['v1.34'] },
  settings: { lagSeconds: 4, rate: 300, repeat: 3 },
  covered: {
    requests: 7260,
    failed: 2,
    shutdowns: 9,
    inFlight: 1,
    longestGapMs: 6,
    faults: { rollout: 3 },
    drain: 'untested',
    untested: [{ id: 'drain', text: 'the drain.' }],
  },
  shutdownSeconds: null,
  controls: { saw502: true, sawSigkill: false, sawCut: true },
  rules: statuses.map((status, index) => ({ id: `R-${index}`, status, asks: 'It asks.', evidence: '<b>Seen.</b>' })),
};
