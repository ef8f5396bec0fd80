kmsprite-mqtt(1)

# NAME

kmsprite-mqtt - join a kmsprite player to an MQTT broker

# SYNOPSIS

*kmsprite-mqtt* _SETTINGS_

# DESCRIPTION

It gives each message to *kmsprite ctl -*, and publishes the player's answers,
events and status, with *mosquitto_sub*(1) and *mosquitto_pub*(1). It waits for
a broker or a player that is away. It exits with 0 at SIGINT or SIGTERM, and
with 2 if the settings are wrong. *--help* lists their keys.

Debian's package brings kmsprite-mqtt.service, which reads
/etc/kmsprite-mqtt.conf. It does nothing until it is enabled.

# SETTINGS

Each line is _KEY_ = _VALUE_, or a comment that starts with #. A value is taken
as it stands, with no quotes. Paths start from the folder of the file.

*host*, *port*
	The broker. The port is 1883, or 8883 with TLS.

*broker-socket*
	The broker's Unix socket, in place of *host*.

*username*, *password*
	The login.

*tls*
	*yes* or *no*, which is the default.

*ca-file*
	The certificates to trust. The default is
	/etc/ssl/certs/ca-certificates.crt.

*cert-file*, *key-file*
	This screen's certificate and its key.

*prefix*, *name*
	The start of the topics. The defaults are *kmsprite* and the host name.

*status-seconds*
	How often the status is published. The default is 60.

*player-socket*
	The control socket. The default is /run/kmsprite/control.

# TOPICS

_PREFIX_/_NAME_/action, _PREFIX_/all/action
	One action in each message. A message that the broker has retained is
	ignored.

_PREFIX_/_NAME_/answer
	The line of *kmsprite ctl -* for each action.

_PREFIX_/_NAME_/event
	Each line of *kmsprite ctl watch*.

_PREFIX_/_NAME_/status
	The answer to *status*. It is retained.

_PREFIX_/_NAME_/connection
	*online*, or *offline* as the last will. It is retained.

# SEE ALSO

*kmsprite*(1), *kmsprite-scene*(5), *mqtt*(7)
