"""Is a text medical, for which reader, and under which MeSH headings (Watters, Zheng and Milios)."""
