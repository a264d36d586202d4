"""The durable store of documents, marks and subscriptions."""
