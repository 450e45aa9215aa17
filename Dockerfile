FROM python:3.11-slim

RUN useradd --create-home --uid 1000 knotline && install -d -o knotline -m 700 /data
COPY . /src
RUN pip install --no-cache-dir /src && rm -r /src

USER knotline
ENV KNOTLINE_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["knotline"]
CMD ["serve", "--host", "0.0.0.0"]
