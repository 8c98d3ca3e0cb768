"""Every page of the site. Outside `accounts`, pages only read: browsers write through the API."""
