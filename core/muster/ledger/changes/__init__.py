"""From a proposal to an entry, and every later change to one."""
