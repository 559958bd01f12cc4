from htmlmill.cli import main

raise SystemExit(main())
