import express from 'express';

const app = express();
app.get(['/', '/ready'], (_request, response) => response.send('hello\n'));
app.post('/', (_request, response) => response.send('hello\n'));
const server = app.listen(8080);

process.on('SIGTERM', () => {
  if (process.env.ON_STOP === 'exit') process.exit(0);
  server.close();
});
