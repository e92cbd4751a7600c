"""Who someone is: their devices, name and records, their attendance, and bans."""
