/** With the 10 s preStop hook, 58 s of the 60 s grace period. The Deployment declares the same figures. */
export const budgetSeconds = { consumer: 15, relay: 5, http: 25, pool: 1, scrape: 2 };
