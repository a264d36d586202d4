"""The morning's work without a screen: what is new, marks, mutes and watches, and the digest."""
