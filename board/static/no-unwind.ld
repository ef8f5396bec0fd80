/* Only exceptions and cancelled threads unwind the stack, and this program has neither. */
SECTIONS
{
    /DISCARD/ : { *.a:*(.eh_frame) }
}
INSERT BEFORE .text;
