from webmapreduce.cli import main

main()
