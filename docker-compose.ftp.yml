# Opens FTP to the cameras:
#   KNOTLINE_FTP_ADDRESS=<this machine's address> docker compose -f docker-compose.yml -f docker-compose.ftp.yml up -d
services:
  web:
    environment:
      KNOTLINE_FTP_PORT: ${KNOTLINE_FTP_PORT:-2121}
      KNOTLINE_FTP_DATA_PORTS: 50000-50019
      KNOTLINE_FTP_ADDRESS: ${KNOTLINE_FTP_ADDRESS:?set it to the IPv4 address at which the cameras reach this machine}
      KNOTLINE_FTP_CERTIFICATE: ${KNOTLINE_FTP_CERTIFICATE:-}
    ports:
      - ${KNOTLINE_FTP_ADDRESS}:${KNOTLINE_FTP_PORT:-2121}:${KNOTLINE_FTP_PORT:-2121}
      - ${KNOTLINE_FTP_ADDRESS}:50000-50019:50000-50019
