"""The shapes in which data leaves Siteweaver: public files, chat messages and exports."""
