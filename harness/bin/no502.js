#!/usr/bin/env node
// Plain, old syntax, so that a Node that is too old gets as far as the message.
var version = process.versions.node.split('.').map(Number);
if (version[0] < 24 || (version[0] === 24 && version[1] < 4)) {
  console.error('no502 needs Node 24.4 or later, and this is Node ' + process.versions.node + '.');
  process.exit(4);
}
process.getBuiltinModule('node:module').enableCompileCache();
void import('../../dist/cli.js');
