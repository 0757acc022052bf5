from accent.cli import main

main()
