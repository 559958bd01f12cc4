"""Every rule about URLs: hosts, resolving, secrets and a page's key."""
