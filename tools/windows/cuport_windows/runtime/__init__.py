"""What a Windows program is linked with, and the DLLs that it then needs."""
