/* The program never sets a language for messages, so glibc need not look for translations. */
#include <libintl.h>

char *dcgettext(const char *domainname, const char *msgid, int category)
{
    (void)domainname, (void)category;
    return (char *)msgid;
}

/* The name by which glibc calls it. */
char *internal_dcgettext(const char *domainname, const char *msgid,
                         int category) __asm__("__dcgettext");
char *internal_dcgettext(const char *domainname, const char *msgid, int category)
{
    return dcgettext(domainname, msgid, category);
}
