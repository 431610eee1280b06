from siteweaver.cli import main

main()
